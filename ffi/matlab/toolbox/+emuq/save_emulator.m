function save_emulator(em, file, varargin)
    % SAVE_EMULATOR  Write an emulator in the format that every emuq language reads.
    %   emuq.save_emulator(EM, FILE) writes a file that C, Fortran, R, Rust and the emuq command can
    %   load. To keep an emulator only for MATLAB or Octave, save is enough.
    %
    %   Only a file of independent outputs holds names, so a named emulator of one output is saved
    %   inside one. 'names', false writes it bare, which the C library's emuq_gp_ calls need. The
    %   forms 'shared' and 'field' are saved without names.
    %
    %   See also emuq.load_emulator, emuq.export_emulator.
    em = emuq.internal.unpack('em', em, 'emulator');
    chosen = emuq.internal.options(struct('names', true), varargin);
    names = {{}, {}};
    if emuq.internal.flag('names', chosen.names)
        names = {own_names(em.inputs, 'x'), own_names(em.outputs, 'y')};
    end
    bytes = em.bytes;
    if strcmp(em.form, 'independent')
        bytes = emuq.internal.joined(emuq.internal.parts(bytes), names{:});
    elseif isscalar(em.outputs) && ~isempty([names{:}])
        bytes = emuq.internal.joined({bytes}, names{:});
    end
    emuq.internal.write_file(file, bytes);
end

function names = own_names(names, letter)
    if isequal(names, emuq.internal.stand_ins(letter, numel(names)))
        names = {};
    end
end
