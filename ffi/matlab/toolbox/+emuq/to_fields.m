function fields = to_fields(e, coefficients)
    % TO_FIELDS  Make fields from their coefficients.
    %   FIELDS = emuq.to_fields(E, COEFFICIENTS) has a row for each row of COEFFICIENTS, which are
    %   standard normal for a Gaussian field. E is an expansion, or an emulator of a field.
    %
    %   See also emuq.to_coefficients, emuq.karhunen_loeve.
    fields = emuq.internal.map_expansion('fields', e, 'coefficients', coefficients);
end
