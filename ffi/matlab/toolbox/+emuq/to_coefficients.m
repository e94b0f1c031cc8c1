function coefficients = to_coefficients(e, fields)
    % TO_COEFFICIENTS  The coefficients that come closest to each field.
    %   COEFFICIENTS = emuq.to_coefficients(E, FIELDS) has a row for each row of FIELDS. E is an
    %   expansion, or an emulator of a field.
    %
    %   See also emuq.to_fields, emuq.principal_components.
    coefficients = emuq.internal.map_expansion('coefficients', e, 'fields', fields);
end
